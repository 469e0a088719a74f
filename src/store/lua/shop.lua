-- Logs an event of the whole shop, and with it changes `desk` and `review`. The arguments are a `DeskWrite`.
local only_if = args.only_if or {}
if only_if.version and only_if.version ~= (call('HGET', key('desk'), 'version') or '') then return reply({}) end
if only_if.listed and not call('ZSCORE', key('review'), only_if.listed) then return reply({}) end

for _, field in ipairs(args.remove) do call('HDEL', key('desk'), field) end
for _, pair in ipairs(args.set) do call('HSET', key('desk'), pair[1], pair[2]) end
if args.set[1] or args.remove[1] then call('HSET', key('desk'), 'version', string.format('%d', stamp())) end
if args.reviewed then call('ZREM', key('review'), args.reviewed) end
log_for_shop(args.entry)
return reply({ changed = true })
