-- Something that staff do to one conversation, logged under their name.
local c = load(args.customer)
if not c then return reply({}) end
local on = {}

local function clear_flags() unflag(c, function() return true end) end

-- The transcript notes that staff have dealt with what came before, so the model does not call them again.
local function settle()
  clear_flags()
  remember(c, append(c, args.entry))
end

function on.reply()
  -- A form sent twice makes one reply.
  if not call('SET', key('seen', digest(c.customer .. ' ' .. args.nonce)), 1, 'NX', 'PX', HOUR) then return end
  take_inbox(c)
  staff_replied(c, now)
  queue_reply(c, args.entry, { parts = args.parts })
  touch(c)
end

function on.take_over()
  pause(c, now, 0)
  append(c, args.entry)
end

function on.hand_back()
  c.paused_until = nil
  call('ZREM', key('paused'), c.no)
  settle()
end

function on.resolve()
  if is_paused(c) then take_inbox(c) end
  settle()
end

function on.block()
  c.blocked, c.requests = true, {}
  call('ZADD', key('blocked'), stamp(), c.no)
  take_inbox(c)
  cancel_replies(c, now)
  settle()
end

function on.unblock()
  c.blocked = nil
  call('ZREM', key('blocked'), c.no)
  append(c, args.entry)
end

function on.unlink()
  c.links = filter(c.links or {}, function(link) return link ~= args.link end)
  append(c, args.entry)
end

function on.link()
  on.unlink()
  table.insert(c.links, args.link)
end

function on.unlock()
  local lock = key('guesses', digest('lock' .. c.customer))
  -- The lock lists the tallies that were full.
  for full in string.gmatch(call('GETDEL', lock) or '', '%x+') do call('DEL', key('guesses', full)) end
  unflag(c, function(reason) return reason == 'guessing' end)
  append(c, args.entry)
end

function on.mark_wrong()
  call('ZADD', key('review'), 'NX', stamp(), c.no .. '.' .. args.seq)
  append(c, args.entry)
end

on[args.action]()
schedule(c)
save(c)
return reply({ changed = true })
