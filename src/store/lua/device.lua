-- Adds or removes a device that takes push notifications, or notes how its last push went.
local on, devices = {}, key(KEY_DEVICES)
local log = args.entry and prepare_shop_log(args.entry)
local json = call('HGET', devices, args.id)
local stored = json and decode(json)

-- Each says whether it changed anything.
function on.add()
  local own = filter(call('HVALS', devices), function(other) return other ~= json and decode(other).name == args.name end)
  if #own >= args.most then return false end
  call('HSET', devices, args.id, args.stored)
  return true
end

function on.note_failure()
  if not stored then return false end
  stored.device.failure = args.failure
  call('HSET', devices, args.id, encode(stored))
  return true
end

function on.remove()
  call('DEL', key(KEY_ALERTS, args.id))
  return call('HDEL', devices, args.id) == 1
end

-- The browser may have subscribed again, under the new password, since the caller read it.
function on.remove_stale() return stored and stored.stamp == args.stamp and on.remove() end

if not on[args.operation]() then return outcome('unchanged') end
if log then log() end
return outcome('changed')
