-- Erases one customer. A turn under way finds its lease gone, and the tombstone drops redelivered events.
local customer = args.customer or args.alias and call('HGET', key('aliases'), args.alias)
if not customer then return reply({}) end
call('SET', key('erased', digest(customer)), now, 'PX', 48 * HOUR)
local c, numbers = load(customer), call('ZRANGE', key('orders:of', customer), 0, -1)
local changes = call('HKEYS', key('changes:by', customer))
if not c and not numbers[1] and not changes[1] then return reply({}) end
if c then remove(c) end

-- Orders stay as the shop's records, with nothing that says whose they were.
for _, number in ipairs(numbers) do
  local order = key('order', number)
  call('ZREM', key('orders:of', call('HGET', order, 'phone')), number)
  call('HDEL', order, 'chat', 'phone')
  for _, field in ipairs(call('HKEYS', order)) do
    local personal = string.match(field, '^anonymous:(.+)')
    if personal then call('HSET', order, personal, call('HGET', order, field)) end
  end
end
for _, change in ipairs(changes) do
  local number, field = string.match(change, '(%S+) (%S+)')
  call('HSET', key('order', number), field, call('HGET', key('order', number), 'anonymous:' .. field))
end
call('DEL', key('orders:of', customer), key('changes:by', customer))
log_for_shop(args.entry)
return reply({ changed = true })
