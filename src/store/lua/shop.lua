-- Logs an event of the whole shop, and with it changes staff's settings and the review list.
local holds, log = {}, prepare_shop_log(args.entry)

function holds.always() return true end

function holds.version(version) return version == (call('HGET', key(KEY_SETTINGS), SETTING_VERSION) or '') end

function holds.listed(item) return call('ZSCORE', key(KEY_REVIEW), item) end

if not holds[args.only_if.condition](args.only_if.value) then return outcome('unchanged') end

for _, field in ipairs(args.remove) do call('HDEL', key(KEY_SETTINGS), field) end
for _, pair in ipairs(args.set) do call('HSET', key(KEY_SETTINGS), pair[1], pair[2]) end
if args.set[1] or args.remove[1] then call('HSET', key(KEY_SETTINGS), SETTING_VERSION, string.format('%d', stamp())) end
if args.reviewed then call('ZREM', key(KEY_REVIEW), args.reviewed) end
if args.usd > 0 then count_today(FIGURE_MICRO_USD, math.floor(args.usd * 1e6 + 0.5)) end
log()
return outcome('changed')
