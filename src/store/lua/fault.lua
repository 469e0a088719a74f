-- Notes that a fault began (`args.cause`) or ended. Only the first process to say so changes anything.
local changed = args.cause and call('HSETNX', key('faults'), args.fault, cjson.encode({ since = now, cause = args.cause }))
  or call('HDEL', key('faults'), args.fault)
if changed == 1 then
  if args.cause then alert('fault ' .. args.fault, now) end
  log_for_shop(args.entry)
end
return reply({ changed = changed == 1 })
