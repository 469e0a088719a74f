-- Saves the Zalo OA's token pair, and takes or releases the lock on refreshing it.
local on, lock = {}, key('zalo', 'refreshing')

function on.save() return call('SET', key(KEY_ZALO_TOKENS), args.tokens) end

function on.lock() return call('SET', lock, args.holder, 'NX', 'PX', args.hold_ms) end

function on.unlock() return call('GET', lock) == args.holder and call('DEL', lock) end

return outcome(on[args.operation]() and 'changed' or 'unchanged')
