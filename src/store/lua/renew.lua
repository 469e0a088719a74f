local c = load(args.customer)
local held = c ~= nil and c.lease == args.lease
if held then call('ZADD', key('due'), now + LEASE, args.customer) end
return reply({ wanted = held })
