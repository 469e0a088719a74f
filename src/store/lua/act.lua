-- Something that staff do to one conversation, logged under their name. `args.seen` is where the log ended
-- on their page. An action gives nothing if it is done, or else why it was refused, before it writes.
local c = load(args.customer)
if not c then return outcome('gone') end
local on, view, crossed_news = {}, page_view(c, args.seen), false

-- Whether a message or a flag has come since the page was drawn.
local function has_news()
  for reason, raised in pairs(c.flags) do
    if not view.shows_flag(reason, raised) then return true end
  end
  return #filter(c.inbox, view.shows) < #c.inbox or math.max(-1, unpack(c.history)) >= args.seen
end

-- The transcript notes that staff have dealt with what came before, so the model does not call them again.
local function settle()
  unflag(c, view.shows_flag)
  add_to_history(c, append(c, args.entry))
end

-- False if this form has been taken before.
local function is_first_time()
  return call('SET', key('seen', digest(c.customer .. ' ' .. args.nonce)), 1, 'NX', 'PX', 2 * DAY)
end

function on.reply()
  if not is_first_time() then return end
  crossed_news = has_news()
  staff_replied(c, view, now)
  if args.photo then add_file(STAFF_PHOTOS, c, c.next, args.photo) end
  queue_reply(c, args.entry, { parts = args.parts })
  touch(c)
end

function on.note()
  if is_first_time() then append(c, args.entry) end
end

function on.resend()
  if not is_first_time() then return 'changed' end
  unflag(c, function(reason, raised) return reason == FLAG_UNDELIVERED and view.shows_flag(reason, raised) end)
  append(c, args.entry)
  unremember(c, args.seq)
  enqueue(c, args.seq, { parts = args.parts, resent = args.by_bot or nil })
end

function on.take_over()
  pause(c, now)
  c.taken_over = append(c, args.entry)
end

function on.hand_back()
  if not is_paused(c) or (c.taken_over or -1) >= args.seen then return 'changed' end
  if has_news() then return 'unread' end
  give_to_bot(c, now)
  call('ZREM', key('paused'), c.no)
  settle()
end

function on.resolve()
  if not next(c.flags) then return 'changed' end
  if has_news() then return 'unread' end
  if is_with_staff(c) then take_messages(c, view) end
  settle()
end

-- A confirmed request keeps its flag, and waits for its decision.
function on.block()
  if c.blocked then return 'changed' end
  c.blocked, view = true, page_view(c, c.next)
  usage_today(c).bytes = 0
  call('ZADD', key('blocked'), stamp(), c.no)
  take_messages(c, view)
  cancel_replies(c, true)
  settle()
end

function on.unblock()
  if not c.blocked then return 'changed' end
  c.blocked = nil
  usage_today(c).bytes = 0
  call('ZREM', key('blocked'), c.no)
  append(c, args.entry)
end

local function other_links() return filter(c.links or {}, function(link) return link ~= args.link end) end

function on.link()
  if #other_links() < #(c.links or {}) then return 'changed' end
  c.links = c.links or {}
  table.insert(c.links, args.link)
  append(c, args.entry)
end

function on.unlink()
  if #other_links() == #(c.links or {}) then return 'changed' end
  c.links = other_links()
  append(c, args.entry)
end

function on.unlock()
  if c.flags[FLAG_GUESSING] and not view.shows_flag(FLAG_GUESSING, c.flags[FLAG_GUESSING]) then return 'changed' end
  -- The lock lists the tallies to empty.
  local lock = call('GETDEL', key('guesses', digest('lock' .. c.customer)))
  if not lock then return 'changed' end
  for full in string.gmatch(lock, '%x+') do call('DEL', key('guesses', full)) end
  unflag(c, function(reason) return reason == FLAG_GUESSING end)
  c.lock_lifted = true
  append(c, args.entry)
  if args.notification then queue_reply(c, args.notification.entry, { parts = args.notification.parts }) end
end

function on.mark_wrong()
  if call('ZADD', key(KEY_REVIEW), 'NX', stamp(), c.no .. '.' .. args.seq) == 0 then return 'changed' end
  append(c, args.entry)
end

local refusal = on[args.operation]()
if refusal then return outcome(refusal) end
schedule(c)
local still_waits = c.flags[FLAG_UNANSWERED] or c.flags[FLAG_STANDBY]
local result = still_waits and 'still_waiting' or crossed_news and 'crossed' or 'done'
save(c)
return outcome(result)
