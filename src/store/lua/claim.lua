-- The sweep: makes due what a resumed shop or a clock that was set back has left waiting, then leases.
local MAX_UNPARKED = 200

local function unpark()
  local parked = call('ZPOPMIN', key('parked'), MAX_UNPARKED)
  -- NX, since one that is in the queue already may be leased.
  for at = 1, #parked, 2 do call('ZADD', key(KEY_DUE), 'NX', now, parked[at]) end
end

-- A stream's ids never go back, so the audit index knows the latest time that the clock has shown.
-- Work that was queued by that clock is looked at once, as soon as any lease on it could lapse.
local function requeue_after_clock_change()
  local last = call('XREVRANGE', key(KEY_AUDIT), '+', '-', 'COUNT', 1)[1]
  local latest = last and string.match(last[1], '%d+')
  if not latest or latest + 0 <= now or call('GET', key('clock-was')) == latest then return end
  call('SET', key('clock-was'), latest, 'PXAT', latest)
  for _, customer in ipairs(call('ZRANGE', key(KEY_DUE), now + LEASE, '+inf', 'BYSCORE')) do
    local c = load(customer)
    call('ZADD', key(KEY_DUE), c and c.lease and now + LEASE or now, customer)
  end
end

if not is_shop_paused() then unpark() end
requeue_after_clock_change()
return claim(args.lease, args.claim)
