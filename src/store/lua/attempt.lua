-- The tallies that limit sign-in attempts.
local on = {}
for _, tally in ipairs(args.tallies) do tally.key = key('attempts', digest(tally.of)) end

-- Counts an attempt in every tally, unless one is full.
function on.count()
  local wait
  for _, tally in ipairs(args.tallies) do
    if tonumber(call('GET', tally.key) or 0) >= tally.most then wait = math.max(wait or 0, call('PTTL', tally.key)) end
  end
  if wait then return outcome('blocked', { wait_ms = wait }) end
  for _, tally in ipairs(args.tallies) do
    call('INCR', tally.key)
    call('EXPIRE', tally.key, args.seconds, 'NX')
  end
  return outcome('done')
end

-- Takes back an attempt that was right.
function on.refund()
  for _, tally in ipairs(args.tallies) do
    if call('DECR', tally.key) <= 0 then call('DEL', tally.key) end
  end
  return outcome('done')
end

return on[args.operation]()
