-- Erases one customer. A turn under way finds its lease gone, and the tombstone drops redelivered events.
local customer = args.operation == 'by_alias' and call('HGET', key('aliases'), args.alias) or args.customer
if not customer then return outcome('unchanged') end
local c, log = load(customer), prepare_shop_log(args.entry)
call('SET', key('erased', digest(customer)), now, 'PX', 48 * HOUR)
if not c and not is_in_orders(customer) and call('HEXISTS', key('lapsed'), customer) == 0 then
  return outcome('unchanged')
end

-- Orders stay as the shop's records. An open one keeps what is needed to deliver it, until it is finished.
for _, number in ipairs(call('ZRANGE', key(KEY_ORDERS_OF, customer), 0, -1)) do
  if call('ZSCORE', key(KEY_OPEN_ORDERS), number) then
    unlink_order(number)
    call('HSET', key('order', number), 'erase_when_done', 1)
    call('ZADD', key(KEY_ORDERS, 'expiring'), 0, number)
  else
    anonymise_order(number)
  end
end
for _, change in ipairs(call('HKEYS', key('changes:by', customer))) do
  local number, field = string.match(change, '(%S+) (%S+)')
  if call('HEXISTS', key('order', number), 'erase_when_done') == 0 then anonymise_field(number, field) end
end
call('DEL', key(KEY_ORDERS_OF, customer), key('changes:by', customer))
if c then remove(c) end
drop_lapsed(customer)
call('SET', key(KEY_REWRITE_AT), now)
log()
return outcome('changed')
