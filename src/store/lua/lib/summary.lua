local function load_numbered(no)
  local customer = call('HGET', key('owners'), no)
  return customer and customer ~= SHOP and load(customer) or nil
end

-- What the console shows of a conversation.
local function summary(c)
  local last = c.inbox[#c.inbox] and c.inbox[#c.inbox].seq or c.history[#c.history]
  local since = call('ZSCORE', key('flagged'), c.no)
  local note = c.flags.staff_called and c.call
  return {
    no = c.no, customer = c.customer, name = c.name, flags = c.flags, links = c.links, blocked = c.blocked,
    flagged_since = since and math.floor(since / 1000) or nil, paused_until = is_paused(c) and c.paused_until or nil,
    last_heard = c.last_heard, first = c.first, next = c.next, unsent = #c.outbox,
    locked = call('EXISTS', key('guesses', digest('lock' .. c.customer))) == 1,
    last = last and { seq = last, stored = read_event(c, last) or nil },
    call = note and note >= c.first and { seq = note, stored = read_event(c, note) } or nil,
  }
end
