-- Logs an event of the whole shop, and with it sets or removes a field of `desk`.
if args.most_lessons and call('HEXISTS', key('desk'), args.field) == 0 then
  local lessons = filter(call('HKEYS', key('desk')), function(field) return string.find(field, '^lesson:') end)
  if #lessons >= args.most_lessons then return reply({}) end
end
if args.field then
  if args.value then call('HSET', key('desk'), args.field, args.value) else call('HDEL', key('desk'), args.field) end
  call('HSET', key('desk'), 'version', string.format('%d', stamp()))
end
if args.reviewed then call('ZREM', key('review'), args.reviewed) end
log_for_shop(args.entry)
return reply({ changed = true })
