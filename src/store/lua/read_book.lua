-- Orders of the book, chosen as `ReadBookArgs` says.
local numbers = {}

function numbers.one() return { args.number } end

function numbers.open_of() return open_orders_of(args.chat) end

local function union(first, second)
  local is_listed = {}
  for _, number in ipairs(first) do is_listed[number] = true end
  for _, number in ipairs(second) do
    if not is_listed[number] then first[#first + 1] = number end
  end
  return first
end

function numbers.unfinished_of()
  return union(open_orders_of(args.chat), call('ZINTER', 2, key(KEY_ORDERS_OF, args.chat), key(KEY_REFUNDS)))
end

-- An open order whose chat was erased or has expired is in `orders:expiring`, so no other open one is read.
function numbers.unfinished_without_chat()
  local open = call('ZINTER', 2, key(KEY_ORDERS, 'expiring'), key(KEY_OPEN_ORDERS))
  local refunds = call('ZRANGE', key(KEY_REFUNDS), -args.count, -1)
  return filter(union({ unpack(open, math.max(1, #open - args.count + 1)) }, refunds), function(number)
    local chat = call('HGET', key('order', number), 'chat')
    return not chat or call('EXISTS', key(KEY_STATE, chat)) == 0
  end)
end

function numbers.range()
  return call('ZRANGE', key(args.index), args.before, args.since, 'BYSCORE', 'REV', 'LIMIT', 0, args.count)
end

return reply({ orders = read_orders(numbers[args.operation]()) })
