-- Erases one customer. A turn under way finds its lease gone, and the tombstone drops redelivered events.
local customer = args.customer or args.alias and call('HGET', key('aliases'), args.alias)
if not customer then return reply({}) end
call('SET', key('erased', digest(customer)), now, 'PX', 48 * HOUR)
local c = load(customer)
if not c then return reply({}) end
remove(c)
local shop = load_shop()
append(shop, args.entry)
save(shop)
return reply({ changed = true })
