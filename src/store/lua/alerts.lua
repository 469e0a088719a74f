-- Takes the due alerts of one sink that still matter. They come up again unless the sender removes them.
local MOST, AGAIN_AFTER, QUIET = 20, 30 * SECOND, 10 * MINUTE
local queue, alerts = key(KEY_ALERTS, args.sink), {}

-- What comes and goes, or keeps coming, is told once in a while and not each time.
local function keep_quiet(id) call('SET', key('quiet', args.sink .. ' ' .. id), now + QUIET, 'PX', QUIET) end

for _, id in ipairs(call('ZRANGE', queue, '-inf', now, 'BYSCORE', 'LIMIT', 0, MOST)) do
  local kind, subject = string.match(id, '(%S+) (%S+)')
  local due = { id = id, kind = kind }
  local matters
  if kind == 'fault' then
    -- A sink could hear of its own fault only once that is over.
    matters, due.fault = subject ~= args.own_fault and call('HEXISTS', key(KEY_FAULTS), subject) == 1, subject
    if matters then keep_quiet(id) end
  elseif kind == ALERT_COMMENTS then
    matters = call('EXISTS', key(KEY_COMMENTS, 'listed')) == 1
    if matters then keep_quiet(id) end
  elseif kind == ALERT_ORDER or kind == ALERT_REFUND then
    matters, due.number = true, subject
  elseif kind == ALERT_BANK_ACCOUNT then
    matters = true
  elseif kind == ALERT_APPROVED then
    local no, made, decided = string.match(subject, '(%d+)%.(%d+)%.(%d+)')
    local c = load_numbered(no)
    matters = c and made + 0 >= c.first
    if matters then
      due.no, due.customer = c.no, c.customer
      due.made = { seq = made + 0, stored = read_event(c, made + 0) }
      due.decided = { seq = decided + 0, stored = read_event(c, decided + 0) }
    end
  else
    local c = load_numbered(subject)
    due.no = tonumber(subject)
    due.reason = c and (kind == ALERT_REMINDER and next(c.flags) or c.flags[kind] and kind)
    matters, due.kind = due.reason, kind == ALERT_REMINDER and kind or 'flag'
  end
  if matters then
    alerts[#alerts + 1] = due
    call('ZADD', queue, now + AGAIN_AFTER, id)
  else
    call('ZREM', queue, id)
  end
end
return reply({ alerts = alerts })
