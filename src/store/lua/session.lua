-- Opens a console session or, given none, closes it.
if args.session then
  call('SET', key('session', args.id), args.session, 'EX', args.seconds)
else
  call('DEL', key('session', args.id))
end
local shop = load_shop()
append(shop, args.entry)
save(shop)
return reply({ changed = true })
