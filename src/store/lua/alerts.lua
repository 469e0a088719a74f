-- Takes the due alerts of one sink that still matter. They come up again unless the sender removes them.
local MOST, AGAIN_AFTER, FAULT_QUIET = 20, 30 * SECOND, 10 * MINUTE
local queue, alerts = key('alerts', args.sink), {}
for _, id in ipairs(call('ZRANGE', queue, '-inf', now, 'BYSCORE', 'LIMIT', 0, MOST)) do
  local kind, subject = string.match(id, '(%S+) (%S+)')
  local alert = { id = id, kind = kind }
  local matters
  if kind == 'fault' then
    -- A sink could hear of its own fault only once that is over.
    matters, alert.fault = subject ~= args.own_fault and call('HEXISTS', key('faults'), subject) == 1, subject
    -- A fault that comes and goes is told once in a while, not each time.
    if matters then call('SET', key('quiet', args.sink .. ' ' .. id), now + FAULT_QUIET, 'PX', FAULT_QUIET) end
  elseif kind == 'approved' then
    local no, made, decided = string.match(subject, '(%d+)%.(%d+)%.(%d+)')
    local c = load_numbered(no)
    matters = c and made + 0 >= c.first
    if matters then
      alert.no, alert.customer = c.no, c.customer
      alert.made = { seq = made + 0, stored = read_event(c, made + 0) }
      alert.decided = { seq = decided + 0, stored = read_event(c, decided + 0) }
    end
  else
    local c = load_numbered(subject)
    alert.no, alert.reason = tonumber(subject), c and (kind == 'reminder' and next(c.flags) or c.flags[kind] and kind)
    matters, alert.kind = alert.reason, kind == 'reminder' and kind or 'flag'
  end
  if matters then
    alerts[#alerts + 1] = alert
    call('ZADD', queue, now + AGAIN_AFTER, id)
  else
    call('ZREM', queue, id)
  end
end
return reply({ alerts = alerts })
