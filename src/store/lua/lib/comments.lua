-- A comment is kept while the bot has something to do about it, or while it is listed for staff.
-- Once it is answered, its conversation's log holds it.
--
--   comments                  each comment by its id, `<channel>:<id>`
--   comments:all              ids by arrival, for expiry; those with a phone rank above the rest
--   comments:by:<author>      the ids of one person, for erasure
--   comments:due:<channel>    ids by when their reply next needs a worker, or its lease lapses
--   comments:hiding           the same for hiding
--   comments:answering        those that the model is working on, by when their lease lapses
--   comments:listed           ids for staff by when they were listed; those with a phone rank above the rest
--   comments:replies:<channel>   ids by when their reply was begun, for the last hour
--   comments:hold:<queue>     until when a channel's replies, or all hiding, must wait
--   comments:stopped          for a day, that Meta has restricted the Page
--   comments:post:<id>        for some minutes, a post's words
--   comments:mark:<digest>    expiring marks and counts for the caps, and for a reply's echo
--
-- A comment's fields:
--   id, post, author   `author` is the conversation that it is logged in until its reply arrives
--   has_author         `author` is a person, and no stand-in
--   json               opaque; the comment as it came       at          when it arrived, or staff had it tried again
--   has_phone          it holds a phone number              max_wait    how long after `at` a reply may begin
--   step               what its reply needs next: 'answer', 'send' or 'publish'
--   lease              the token of the worker that is taking that step
--   tries              how often that step was begun        is_counted  it has counted against the caps
--   logged             where its event is: {no, seq}        post_text   the post's words
--   is_removed         it was deleted while its reply may have been arriving
--   reply              the reply to send, or one that may have arrived:
--                      {text, entry, comment, call, name, is_published}
--   unknown_sends      sends that may have arrived          is_answered the reply has arrived
--   hiding, hide_tries, hide_cause   a `Hiding`; how often it was begun; why it failed
--   is_listed, left, cause           staff are shown it; the `LeftBecause`, and what went wrong
local PHONE_RANK = 1e13

local function comments_key(name, member) return key(KEY_COMMENTS, name .. (member and ':' .. member or '')) end

local function mark_key(...) return comments_key('mark', digest(table.concat({ ... }, ' '))) end

local function due_key(comment) return comments_key('due', channel_of(comment.id)) end

local function load_comment(id)
  local stored = call('HGET', key(KEY_COMMENTS), id)
  return stored and decode(stored) or nil
end

local function drop_comment(comment)
  call('HDEL', key(KEY_COMMENTS), comment.id)
  for _, name in ipairs({ 'all', 'hiding', 'answering', 'listed', 'by:' .. comment.author }) do
    call('ZREM', comments_key(name), comment.id)
  end
  call('ZREM', due_key(comment), comment.id)
end

local function drop_comments(ids)
  for _, id in ipairs(ids) do drop_comment(load_comment(id)) end
end

-- Stores the comment, or drops it if nobody needs it any more.
local function save_comment(comment)
  if not (comment.step or comment.is_listed or comment.hiding == HIDING_WAITING) then return drop_comment(comment) end
  call('HSET', key(KEY_COMMENTS), comment.id, encode(comment))
end

local function rank(comment, time) return time + (comment.has_phone and PHONE_RANK or 0) end

local function unlist(comment)
  comment.is_listed = nil
  call('ZREM', comments_key('listed'), comment.id)
end

local function list_for_staff(comment)
  if comment.is_removed then return end
  comment.is_listed = true
  comment.post_text = comment.post_text or call('GET', comments_key('post', comment.post)) or nil
  call('ZADD', comments_key('listed'), rank(comment, now), comment.id)
  alert(ALERT_COMMENTS .. ' listed', now)
end

-- Queues the next step of the reply, or with no step ends it. A comment keeps its place in the queue.
local function set_step(comment, step)
  comment.step, comment.lease, comment.tries = step, nil, nil
  if step ~= 'send' then comment.reply, comment.unknown_sends = nil, nil end
  call('ZREM', comments_key('answering'), comment.id)
  if step then call('ZADD', due_key(comment), comment.at, comment.id) else call('ZREM', due_key(comment), comment.id) end
end

-- The mark of the one comment that a person is answered for under a post.
local function answered_key(comment) return mark_key('answered', comment.author, comment.post) end

-- Gives up on the reply. The person's next comment under the post may then have one.
local function leave_comment(comment, because, cause)
  if call('GET', answered_key(comment)) == digest(comment.id) then call('DEL', answered_key(comment)) end
  -- A send that was begun may yet prove to have arrived.
  local reply_sent = (comment.unknown_sends or 0) > 0 and comment.reply or nil
  set_step(comment, nil)
  comment.reply = reply_sent
  comment.left, comment.cause, comment.is_counted = because, cause, nil
  list_for_staff(comment)
end

-- The commenter's conversation, whose id differs from the author's if an earlier reply showed that.
local function chat_of(comment) return call('HGET', key(KEY_ALIASES), comment.author) or comment.author end

local function are_comments_stopped() return call('EXISTS', comments_key('stopped')) == 1 end

local function held_until(...) return tonumber(call('GET', key(...))) or 0 end

-- Ends the hiding. Staff hear of a failure even if they have put the comment away, since its phone is still public.
local function finish_hiding(comment, hiding, cause)
  comment.hiding, comment.hide_cause, comment.hide_tries = hiding, cause, nil
  call('ZREM', comments_key('hiding'), comment.id)
  if hiding == HIDING_FAILED then list_for_staff(comment) end
end
