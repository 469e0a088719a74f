-- Notes that a fault began, goes on or ended. Only the first process to say that it began or ended is told so.
local stored, log = call('HGET', key(KEY_FAULTS), args.fault), prepare_shop_log(args.entry)
local is_new = not stored or args.each_cause_is_new and decode(stored).cause ~= args.cause
local changed = args.change == 'began' and is_new or args.change == 'ended' and stored ~= false
if args.change == 'ended' then
  call('HDEL', key(KEY_FAULTS), args.fault)
elseif stored or changed then
  local since = stored and decode(stored).since or now
  local report = { since = since, last = now, cause = args.cause, needs_real_use = args.needs_real_use }
  call('HSET', key(KEY_FAULTS), args.fault, encode(report))
end
if changed then
  if args.queues_alert then alert('fault ' .. args.fault, now) end
  log()
end
return outcome(changed and 'changed' or 'unchanged')
