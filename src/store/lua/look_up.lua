-- Conversations by number, by customer, or those that have needed staff longest.
local numbers, found, listed = args.numbers or {}, {}, {}
if args.flagged_from then numbers = call('ZRANGE', key('flagged'), args.flagged_from, args.flagged_from + args.count - 1) end

local function add(c)
  if c and not listed[c.no] then found[#found + 1], listed[c.no] = summary(c), true end
end
for _, customer in ipairs(args.customers or {}) do add(load(customer)) end
for _, no in ipairs(numbers) do add(load_numbered(no)) end
return reply({ conversations = found })
