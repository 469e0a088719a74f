-- Erases one customer. A turn under way finds its lease gone, and the tombstone drops redelivered events.
local customer = args.customer
local c, log = load(customer), prepare_shop_log(args.entry)
call('SET', key('erased', digest(customer)), now, 'PX', 48 * HOUR)
local comments = call('ZUNION', 2, comments_key('by', customer), comments_key('by', c and c.alias or customer))
drop_comments(comments)
if not c and not comments[1] and not is_in_orders(customer) and call('HEXISTS', key('lapsed'), customer) == 0 then
  return outcome('unchanged')
end

local function is_open(number) return call('ZSCORE', key(KEY_OPEN_ORDERS), number) end

-- Orders stay as the shop's records. Each keeps what is needed to deliver or refund it, until that is done.
local function anonymise_once_finished(number)
  if not is_open(number) and not call('ZSCORE', key(KEY_REFUNDS), number) then return anonymise_order(number) end
  call('HSET', key('order', number), 'erase_when_done', 1)
  call('ZADD', key(KEY_ORDERS, 'expiring'), 0, number)
end

for _, number in ipairs(args.cancellations) do
  if is_open(number) then call('HSET', key('order', number), 'cancel_asked', 1) end
end
for _, number in ipairs(call('ZRANGE', key(KEY_ORDERS_OF, customer), 0, -1)) do
  unlink_order(number)
  anonymise_once_finished(number)
end
-- Other customers' orders lose the words that this one added.
for _, field in ipairs(call('HKEYS', key(KEY_CHANGES_BY, customer))) do
  local number = changed_number(field)
  local details = decode(call('HGET', key('order', number), 'order'))
  for _, item in ipairs(details.items) do
    if item.by == customer then item.note, item.by = nil, nil end
  end
  local remarks = filter(details.remarks or {}, function(remark) return remark.by ~= customer end)
  local gave_contact = details.contact_by == customer
  details.remarks, details.contact_by = remarks[1] and remarks, not gave_contact and details.contact_by or nil
  call('HSET', key('order', number), 'order', encode(details))
  call('HINCRBY', key('order', number), 'revision', 1)
  if gave_contact then anonymise_once_finished(number) end
end
call('DEL', key(KEY_ORDERS_OF, customer), key(KEY_CHANGES_BY, customer))
if c then remove(c) end
drop_lapsed(customer)
-- An owner may have looked up this customer's order in a trial chat.
for _, account in ipairs(call('HKEYS', key(KEY_ACCOUNTS))) do call('DEL', key(KEY_TRIAL, account)) end
call('SET', key(KEY_REWRITE_AT), now)
log()
return outcome('changed')
