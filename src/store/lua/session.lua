-- Opens a console session or, given none, closes it.
if args.session then
  call('SET', key('session', args.id), args.session, 'EX', args.seconds)
else
  call('DEL', key('session', args.id))
end
log_for_shop(args.entry)
return reply({ changed = true })
