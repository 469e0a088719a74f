-- Counts a lookup against the caps on guessing, and says whether its result may be shown.
-- The caps apply before `args.hit` is read, so a right guess past one is refused like a wrong one.
local PHONES_A_DAY, WRONG_NUMBERS_A_DAY, WRONG_NUMBERS_FOR_A_PHONE = 3, 5, 10

-- A tally maps digests of what was tried to when. It is kept under a digest, and so survives an erasure.
local function tally(kind, owner, window, cap)
  local name = digest(kind .. owner)
  local self = { name = name, key = key('guesses', name), window = window, room = cap, tried = {} }
  for tried, at in pairs(cjson.decode(call('GET', self.key) or '{}')) do
    if now - at < window then self.tried[tried], self.room = at, self.room - 1 end
  end
  return self
end

local function admits(self, value)
  if self.tried[digest(value)] then return true end
  self.tried[digest(value)], self.room, self.grew = now, self.room - 1, true
  return self.room >= 0
end

local function keep(self)
  if self.grew then call('SET', self.key, cjson.encode(self.tried), 'PX', self.window) end
end

local lock = key('guesses', digest('lock' .. args.customer))
if call('EXISTS', lock) == 1 then return reply({}) end

local phones, numbers = tally('phones', args.customer, DAY, PHONES_A_DAY), {}
if args.number then numbers[1] = tally('numbers', args.customer, DAY, WRONG_NUMBERS_A_DAY) end
local allowed = true
for _, phone in ipairs(args.phones) do
  allowed = allowed and admits(phones, phone)
  if args.number then table.insert(numbers, tally('phone', phone, 30 * DAY, WRONG_NUMBERS_FOR_A_PHONE)) end
end
for _, wrong in ipairs(numbers) do allowed = allowed and admits(wrong, args.number) end

if not allowed then
  local full = { phones.name, digest('numbers' .. args.customer) }
  for _, wrong in ipairs(numbers) do full[#full + 1] = wrong.room < 0 and wrong.name or nil end
  call('SET', lock, table.concat(full, ' '), 'PX', DAY)
  return reply({})
end
keep(phones)
if not args.hit then
  for _, wrong in ipairs(numbers) do keep(wrong) end
end
return reply({ allowed = true })
