-- Up to `args.count` events of one conversation, from `args.from` on.
local c = load(args.customer)
if not c then return reply({}) end
local seq = math.max(args.from, c.first)
local stored = call('LRANGE', key(KEY_LOG, c.customer), seq - c.first, seq - c.first + args.count - 1)
return reply({ customer = c.customer, seq = seq, stored = stored })
