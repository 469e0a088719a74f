-- Sets a staff account or, given none, removes it.
if args.account then
  call('HSET', key('accounts'), args.name, args.account)
elseif call('HDEL', key('accounts'), args.name) == 0 then
  return reply({})
end
local shop = load_shop()
append(shop, args.entry)
save(shop)
return reply({ changed = true })
