-- The owner's test cases, their results, and the one run that may be under way. A run holds a lease, and one that
-- has no `ended` when its lease lapses was interrupted.
local cases, results = key(KEY_CASES), key(KEY_CASES, 'results')
local run, lease = key(KEY_CASES, 'run'), key(KEY_CASES, 'lease')
local on, log = {}, args.entry and prepare_shop_log(args.entry)

local function holds_lease() return call('GET', lease) == args.token end

local function finish()
  call('HSET', run, 'ended', args.ended)
  call('DEL', lease)
  return 'changed'
end

function on.save()
  local was = call('HGET', cases, args.id)
  if was == args.case or was and not args.replaces then return 'unchanged' end
  if args.replaces and was ~= args.replaces then return 'stale' end
  if not was and call('HLEN', cases) >= args.most then return 'full' end
  call('HSET', cases, args.id, args.case)
  call('HDEL', results, args.id)
  return 'changed'
end

function on.remove()
  call('HDEL', results, args.id)
  return call('HDEL', cases, args.id) == 1 and 'changed' or 'unchanged'
end

function on.start()
  if not call('SET', lease, args.token, 'NX', 'PX', args.lease_ms) then return 'unchanged' end
  if not args.keeps_results then call('DEL', results) end
  call('DEL', run)
  call('HSET', run, 'started', string.format('%d', now))
  return 'changed'
end

function on.renew()
  if not holds_lease() then return 'unchanged' end
  call('PEXPIRE', lease, args.lease_ms)
  return 'changed'
end

-- A result is dropped if its case was edited or removed meanwhile.
function on.record()
  if not holds_lease() then return 'unchanged' end
  if call('HGET', cases, args.id) == args.case then call('HSET', results, args.id, args.result) end
  return 'changed'
end

function on.finish() return holds_lease() and finish() or 'unchanged' end

function on.stop() return call('EXISTS', lease) == 1 and finish() or 'unchanged' end

local result = on[args.operation]()
if log and result == 'changed' then log() end
return outcome(result)
