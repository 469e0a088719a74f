-- Takes some of a source's counts. One replaces ours only if something else was last said of that variant.
local STOCK, SAID, READ_AT = key(KEY_STOCK), key(KEY_STOCK, 'said'), key(KEY_STOCK, 'read-at')
if not args.has_counts and call('EXISTS', SAID) == 0 then return outcome('done') end

-- Another process has imported a later reading. A time in the future comes from a clock that was set back since.
local latest = tonumber(call('HGET', READ_AT, args.source)) or 0
local is_outdated = args.read_at < latest and latest <= now + MINUTE

local ids = {}
for index, variant in ipairs(args.variants) do ids[index] = variant.id end
local said, ours = call('HMGET', SAID, unpack(ids)), call('HMGET', STOCK, unpack(ids))
local placed = call('HMGET', key(KEY_STOCK, 'placed'), unpack(ids))

for index, variant in ipairs(args.variants) do
  local says = variant.count and string.format('%d %s %s', variant.count, args.source, args.edition)
  if says and (not ours[index] or said[index] ~= says and not is_outdated) then
    call('HSET', STOCK, variant.id, string.format('%d', variant.count - (placed[index] or 0)))
    call('HSET', SAID, variant.id, says)
  elseif not says and said[index] and not is_outdated then
    call('HDEL', SAID, variant.id)
  end
end
if not is_outdated then call('HSET', READ_AT, args.source, string.format('%d', args.read_at)) end
return outcome('done')
