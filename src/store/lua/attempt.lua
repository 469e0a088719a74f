-- Counts a sign-in attempt in every tally, unless one is full; or takes back an attempt that was right.
local wait
for _, tally in ipairs(args.tallies) do
  tally.key = key('attempts', digest(tally.of))
  if tonumber(call('GET', tally.key) or 0) >= tally.most then wait = math.max(wait or 0, call('PTTL', tally.key)) end
end
if wait and not args.refund then return reply({ wait_ms = wait }) end

for _, tally in ipairs(args.tallies) do
  if not args.refund then
    call('INCR', tally.key)
    call('EXPIRE', tally.key, args.seconds, 'NX')
  elseif call('DECR', tally.key) <= 0 then
    call('DEL', tally.key)
  end
end
return reply({})
