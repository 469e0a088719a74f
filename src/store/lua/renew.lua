-- Extends a lease that is still held.
local c = load(args.customer)
local held = c ~= nil and c.lease == args.lease
if held then call('ZADD', key(KEY_DUE), now + LEASE, args.customer) end
return outcome(held and 'held' or 'lease_lost')
