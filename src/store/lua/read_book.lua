-- Orders of the book, by number or from a range of an index.
local numbers = {}

function numbers.one() return { args.number } end

function numbers.range()
  return call('ZRANGE', key(args.index), args.before, args.since, 'BYSCORE', 'REV', 'LIMIT', 0, args.count)
end

local orders = {}
for _, number in ipairs(numbers[args.operation]()) do
  local fields, order = call('HGETALL', key('order', number)), { number = number, changes = {} }
  for at = 1, #fields, 2 do
    local name, value = fields[at], fields[at + 1]
    if string.find(name, '^change:') then order.changes[name] = value else order[name] = value end
  end
  if order.at then orders[#orders + 1] = order end
end
return reply({ orders = orders })
