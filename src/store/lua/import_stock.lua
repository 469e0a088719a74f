-- Takes some of a source's counts. One replaces ours only if the source last said something else.
local STOCK, SAID, READ_AT = key(KEY_STOCK), key(KEY_STOCK, 'said:' .. args.source), key(KEY_STOCK, 'read-at')

-- Another process has imported a later reading. A time in the future comes from a clock that was set back since.
local latest = tonumber(call('HGET', READ_AT, args.source)) or 0
local is_outdated = args.read_at < latest and latest <= now + MINUTE

local ids = {}
for index, given in ipairs(args.counts) do ids[index] = given.id end
local said, ours = call('HMGET', SAID, unpack(ids)), call('HMGET', STOCK, unpack(ids))
local placed = call('HMGET', key(KEY_STOCK, 'placed'), unpack(ids))

for index, given in ipairs(args.counts) do
  local says = string.format('%d %s%s', given.count, args.edition, given.counted_at or '')
  if not ours[index] or said[index] ~= says and not is_outdated then
    call('HSET', STOCK, given.id, string.format('%d', given.count - (placed[index] or 0)))
    call('HSET', SAID, given.id, says)
  end
end
if not is_outdated then call('HSET', READ_AT, args.source, string.format('%d', args.read_at)) end
return outcome('done')
