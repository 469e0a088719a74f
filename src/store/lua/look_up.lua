-- Summaries of conversations, each once.
local on, found, listed = {}, {}, {}

local function add(c)
  if c and not listed[c.no] then found[#found + 1], listed[c.no] = summary(c), true end
end

function on.these()
  for _, customer in ipairs(args.customers) do add(load(customer)) end
  for _, no in ipairs(args.numbers) do add(load_numbered(no)) end
end

function on.longest_flagged()
  for _, no in ipairs(call('ZRANGE', key(KEY_FLAGGED), args.from, args.from + args.count - 1)) do
    add(load_numbered(no))
  end
end

on[args.operation]()
return reply({ conversations = found })
