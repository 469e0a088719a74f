-- Records what a worker did for one comment. It says 'unchanged' if the comment is no longer that worker's.
local comment = load_comment(args.id)
local is_held = comment ~= nil and comment.lease == args.lease
local on = {}

-- Money is spent whether or not the answer is still wanted.
local function count_cost()
  local micro_usd, day = math.floor(args.usd * 1e6 + 0.5), key(KEY_DAY, ARGV[2])
  if micro_usd == 0 then return end
  count_today(FIGURE_MICRO_USD, micro_usd)
  count_today(FIGURE_COMMENTS_MICRO_USD, micro_usd)
  local whole = math.floor(args.usd_so_far * 1e6 + 0.5)
  if whole > (tonumber(call('HGET', day, FIGURE_DEAREST_COMMENT)) or 0) then call('HSET', day, FIGURE_DEAREST_COMMENT, whole) end
end

local function hold(queue) call('SET', comments_key('hold', queue), now + args.wait_ms, 'PX', args.wait_ms + 1) end

-- Logs the model's and the tools' calls, after the comment itself.
function on.record()
  count_cost()
  if not is_held then return false end
  local c = open_chat(chat_of(comment))
  if not logged_seq(comment, c) then comment.logged = { no = c.no, seq = append(c, args.comment) } end
  for _, entry in ipairs(args.entries) do append(c, entry) end
  save(c)
  comment.post_text = args.post_text
  return true
end

function on.answered()
  if not is_held then return false end
  comment.reply, comment.cause = args.reply, nil
  set_step(comment, 'send')
  return true
end

-- A delivery is a fact whoever reports it. Its echo may have done so already.
function on.delivered()
  local customer = args.recipient or comment and chat_of(comment)
  if customer and args.message_id then call('SET', seen_key(customer, args.message_id), 1, 'PX', REMEMBER_SEEN) end
  if not comment or not comment.reply then return false end
  reply_arrived(comment, customer, args.message_id)
  return true
end

function on.postponed()
  if args.holds_queue then hold(channel_of(args.id)) end
  if not is_held then return false end
  comment.lease, comment.cause = nil, args.cause
  if comment.step == 'send' and not args.may_have_arrived then comment.unknown_sends = comment.unknown_sends - 1 end
  -- A hold is no failure of this comment, which stays first in the queue.
  if args.holds_queue then comment.tries = comment.tries - 1 end
  call('ZREM', comments_key('answering'), comment.id)
  call('ZADD', due_key(comment), args.holds_queue and comment.at or now + args.wait_ms, comment.id)
  return true
end

function on.left()
  if is_held then leave_comment(comment, args.because, args.cause) end
  return is_held
end

local is_hiding = comment ~= nil and comment.hiding == HIDING_WAITING

function on.hiding_ended()
  if is_hiding then finish_hiding(comment, args.hiding, args.cause) end
  return is_hiding
end

function on.hiding_postponed()
  if args.holds_queue then hold('hiding') end
  if not is_hiding then return false end
  comment.hide_cause = args.cause
  call('ZADD', comments_key('hiding'), now + args.wait_ms, comment.id)
  return true
end

if not on[args.operation]() then return outcome('unchanged') end
save_comment(comment)
return outcome('changed')
