-- Saves a platform's token under `args.key`, or takes or releases the lock of that name on refreshing it.
local on, name = {}, key(args.key)

function on.save() return call('SET', name, args.tokens) end

function on.lock() return call('SET', name, args.holder, 'NX', 'PX', args.hold_ms) end

function on.unlock() return call('GET', name) == args.holder and call('DEL', name) end

return outcome(on[args.operation]() and 'changed' or 'unchanged')
