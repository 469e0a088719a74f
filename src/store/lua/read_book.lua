-- Orders of the book: one by number, a chat's open ones, or a range of an index.
local numbers = {}

function numbers.one() return { args.number } end

function numbers.open_of() return open_orders_of(args.chat) end

function numbers.range()
  return call('ZRANGE', key(args.index), args.before, args.since, 'BYSCORE', 'REV', 'LIMIT', 0, args.count)
end

return reply({ orders = read_orders(numbers[args.operation]()) })
