-- Sets a staff account or, given none, removes it.
if args.account then
  call('HSET', key('accounts'), args.name, args.account)
elseif call('HDEL', key('accounts'), args.name) == 0 then
  return reply({})
end
log_for_shop(args.entry)
return reply({ changed = true })
