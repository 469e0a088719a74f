-- Orders of the book, by number or from a range of an index; or the approved changes to an outside order.
if args.identity then return reply({ changes = call('HVALS', key('changes', digest(args.identity))) }) end
local numbers = args.numbers or call('ZRANGE', key(args.index), args.before or '+inf', args.since or '-inf',
  'BYSCORE', 'REV', 'LIMIT', 0, args.count)
local orders = {}
for _, number in ipairs(numbers) do
  local fields, order = call('HGETALL', key('order', number)), { number = number, changes = {} }
  for at = 1, #fields, 2 do
    local name, value = fields[at], fields[at + 1]
    if string.find(name, '^change:') then order.changes[name] = value else order[name] = value end
  end
  if order.at then orders[#orders + 1] = order end
end
return reply({ orders = orders })
