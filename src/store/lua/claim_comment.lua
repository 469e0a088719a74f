-- Leases the next step of one comment's reply or hiding. Comments that the bot may not answer are listed for staff
-- on the way.
-- One call looks at so many comments of a channel, so that a chat's script never waits long behind it.
local BATCH, MAX_TRIES = 25, 5
local MAX_DAILY_REPLIES_TO_A_PERSON, MAX_DAILY_PUBLIC_LINES_ON_A_POST, MAX_HOURLY_PUBLIC_LINES = 5, 20, 60
-- What an answer is expected to cost until a dearer one is seen.
local MIN_EXPECTED_MICRO_USD = 10000

-- Counts one more towards a cap, unless the period that began with the first has had `most`.
local function take_one(counter, most, period)
  if (tonumber(call('GET', counter)) or 0) >= most then return false end
  if call('INCR', counter) == 1 then call('PEXPIRE', counter, period) end
  return true
end

-- Whether the budget has room for one more answer: 'yes', 'no', or 'later' if that depends on those under way.
local function budget_allows()
  local day = call('HMGET', key(KEY_DAY, ARGV[2]), FIGURE_MICRO_USD, FIGURE_COMMENTS_MICRO_USD, FIGURE_DEAREST_COMMENT)
  local left = math.min(args.daily_usd * 1e6 - (day[1] or 0), args.share_usd * 1e6 - (day[2] or 0))
  local expected = math.max(tonumber(day[3]) or 0, MIN_EXPECTED_MICRO_USD)
  local under_way = call('ZCOUNT', comments_key('answering'), '(' .. now, '+inf')
  if left < expected then return 'no' end
  return left < expected * (under_way + 1) and 'later' or 'yes'
end

-- Counts a reply against the caps, or says which one refuses it.
local function count_reply(comment, lane)
  local replies = comments_key('replies', lane.channel)
  call('ZREMRANGEBYSCORE', replies, '-inf', now - HOUR)
  if call('EXISTS', answered_key(comment)) == 1 then return LEFT_REPEAT end
  if call('ZCARD', replies) >= lane.replies_per_hour then return LEFT_RATE_LIMIT end
  if not take_one(mark_key('replies', comment.author), MAX_DAILY_REPLIES_TO_A_PERSON, DAY) then return LEFT_REPEAT end
  call('SET', answered_key(comment), digest(comment.id), 'PX', DAY)
  call('ZADD', replies, now, digest(comment.id .. now))
  call('PEXPIRE', replies, HOUR)
  comment.is_counted = true
end

local function why_not_reply(comment, lane)
  if not args.is_on or not lane.replies_per_hour then return LEFT_TURNED_OFF end
  if call('HEXISTS', key(KEY_SETTINGS), SETTING_PAUSED) == 1 then return LEFT_SHOP_PAUSED end
  if are_comments_stopped() then return LEFT_RESTRICTED end
  if now - comment.at >= comment.max_wait then return LEFT_WAITED_TOO_LONG end
end

local function lease(comment, task)
  comment.lease, comment.tries = args.lease, (comment.tries or 0) + 1
  call('ZADD', due_key(comment), now + COMMENT_LEASE, comment.id)
  return { comment = comment.json, tries = comment.tries, task = task }
end

-- Each gives a job, or 'later' to keep the comment waiting, or nothing once the comment needs no more.
local begin = {}

function begin.answer(comment, lane)
  local verdict = budget_allows()
  if verdict == 'later' then return verdict end
  local because = verdict == 'no' and LEFT_BUDGET or not comment.is_counted and count_reply(comment, lane)
  if because then return leave_comment(comment, because) end
  call('ZADD', comments_key('answering'), now + COMMENT_LEASE, comment.id)
  return lease(comment, { step = 'answer', post_text = call('GET', comments_key('post', comment.post)) or nil })
end

function begin.send(comment)
  local may_have_arrived = (comment.unknown_sends or 0) > 0
  comment.unknown_sends = (comment.unknown_sends or 0) + 1
  -- Before the send, since its echo may outrun its response.
  call('SET', mark_key('echo', channel_of(comment.id), comment.reply.text), comment.id, 'PX', HOUR)
  return lease(comment, { step = 'send', text = comment.reply.text, may_have_arrived = may_have_arrived })
end

-- The step ends as it is handed out, so that no crash or time-out can post the line twice.
local function begin_publishing(comment, lane)
  set_step(comment, nil)
  local is_allowed = not why_not_reply(comment, lane) and not comment.hiding
    and take_one(mark_key('public', comment.post), MAX_DAILY_PUBLIC_LINES_ON_A_POST, DAY)
    and take_one(mark_key('public', lane.channel), MAX_HOURLY_PUBLIC_LINES, HOUR)
  return is_allowed and { comment = comment.json, tries = 1, task = { step = 'publish' } } or nil
end

-- A private reply could repeat an answer that the chat has given, or come between a summary and its yes.
local function is_chatting(c, comment)
  return (c.last_heard or 0) > comment.at or c.offer and not c.offer.eclipsed and now - (c.offer.shown_at or now) < PAUSE
end

local function begin_step(comment, lane, is_held)
  if comment.step == 'publish' then return begin_publishing(comment, lane) end
  local c = load(chat_of(comment))
  if comment.is_removed or c and c.blocked then return set_step(comment, nil) end
  local because = why_not_reply(comment, lane) or c and is_paused(c) and LEFT_WITH_STAFF
    or c and (comment.unknown_sends or 0) == 0 and is_chatting(c, comment) and LEFT_IN_CHAT
  if because then return leave_comment(comment, because, comment.cause) end
  if is_held then return 'later' end
  if (comment.tries or 0) >= MAX_TRIES then
    return leave_comment(comment, comment.step == 'send' and LEFT_UNDELIVERED or LEFT_NO_ANSWER, comment.cause)
  end
  return begin[comment.step](comment, lane)
end

local wait
local function look_again_in(ms) wait = math.max(0, math.min(wait or ms, ms)) end

-- Calls `take` on the queue's due comments in turn, until it gives a job.
local function first_job(queue, take)
  local due = call('ZRANGE', queue, 0, BATCH - 1, 'WITHSCORES')
  for index = 1, #due, 2 do
    if tonumber(due[index + 1]) > now then return look_again_in(due[index + 1] - now) end
    local comment = load_comment(due[index])
    local job = take(comment)
    if job == 'later' then return look_again_in(SECOND) end
    save_comment(comment)
    if job then return job end
  end
  if due[1] then look_again_in(0) end
end

local on = {}

function on.replies()
  for _, lane in ipairs(args.lanes) do
    -- A wait that Meta named for the chats holds the comments too.
    local is_held = math.max(held_until('hold', lane.channel), held_until(KEY_COMMENTS, 'hold:' .. lane.channel)) > now
    local job = first_job(comments_key('due', lane.channel), function(comment)
      if is_held and comment.step == 'publish' then return set_step(comment, nil) end
      return begin_step(comment, lane, is_held)
    end)
    if job then return job end
  end
end

function on.hiding()
  return first_job(comments_key('hiding'), function(comment)
    if are_comments_stopped() or (comment.hide_tries or 0) >= MAX_TRIES then
      return finish_hiding(comment, HIDING_FAILED, comment.hide_cause)
    end
    if held_until(KEY_COMMENTS, 'hold:hiding') > now then return 'later' end
    comment.hide_tries = (comment.hide_tries or 0) + 1
    call('ZADD', comments_key('hiding'), now + COMMENT_LEASE, comment.id)
    return { comment = comment.json, tries = comment.hide_tries, task = { step = 'hide' } }
  end)
end

local job = on[args.queue]()
if job then return outcome('job', job) end
return wait and outcome('wait', { ms = wait }) or outcome('empty')
