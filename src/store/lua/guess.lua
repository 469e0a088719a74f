-- Counts a lookup against the caps on guessing, and says whether its result may be shown.
-- Whatever is past a cap is treated alike, right or wrong, so that a refusal tells nothing about an order.
local PHONES_ALONE_A_DAY, PAIRED_PHONES_A_DAY = 3, 6
local WRONG_NUMBERS_A_DAY, ORDERS_A_DAY, WRONG_NUMBERS_FOR_A_PHONE = 5, 10, 10
-- Look-ahead leaves the last guess of each kind to the model.
local reserve = args.looks_ahead and 1 or 0

local function tally_name(kind, owner) return digest(kind .. owner) end

-- A tally maps digests of what was tried to when. It is kept under a digest, and so survives an erasure.
local function tally(kind, owner, window, cap)
  local name = tally_name(kind, owner)
  local self = { name = name, key = key('guesses', name), window = window, room = cap, tried = {} }
  for tried, at in pairs(decode(call('GET', self.key) or '{}')) do
    if now - at < window then self.tried[tried], self.room = at, self.room - 1 end
  end
  return self
end

local function admits(self, value, kept) return self.tried[digest(value)] or self.room > kept end

local function count(self, value, kept)
  if self.tried[digest(value)] or self.room <= kept then return end
  self.tried[digest(value)], self.room = now, self.room - 1
  call('SET', self.key, encode(self.tried), 'PX', self.window)
end

local lock = key('guesses', digest('lock' .. args.customer))
if call('EXISTS', lock) == 1 then return outcome('locked') end

-- The lock lists the tallies that lifting it empties: the customer's own, and those of closed phones.
local closed = {}
local function lock_out(why)
  local names = { unpack(closed) }
  for _, kind in ipairs({ 'phones', 'paired', 'numbers', 'orders' }) do
    names[#names + 1] = tally_name(kind, args.customer)
  end
  call('SET', lock, table.concat(names, ' '), 'PX', DAY)
  return outcome(why)
end

local function out_of_guesses() return args.looks_ahead and outcome('deferred') or lock_out('locked') end

if args.operation == 'phone_alone' then
  local phones = tally('phones', args.customer, DAY, PHONES_ALONE_A_DAY)
  if not admits(phones, args.phones[1], reserve) then return out_of_guesses() end
  count(phones, args.phones[1], reserve)
  return outcome('allowed')
end

local orders = tally('orders', args.customer, DAY, ORDERS_A_DAY)
if not admits(orders, args.number, 0) then return lock_out('locked') end
local numbers = tally('numbers', args.customer, DAY, WRONG_NUMBERS_A_DAY)
if not admits(numbers, args.number, reserve) then return out_of_guesses() end

-- No more new phones are tried than a miss could count.
local phones = tally('paired', args.customer, DAY, PAIRED_PHONES_A_DAY)
local usable, new_phones = {}, 0
for _, phone in ipairs(args.phones) do
  local misses = tally('phone', phone, 30 * DAY, WRONG_NUMBERS_FOR_A_PHONE)
  if not admits(misses, args.number, 0) then closed[#closed + 1] = misses.name end
  if admits(misses, args.number, reserve) and admits(phones, phone, reserve + new_phones) then
    if phone == args.hit then
      count(phones, phone, reserve)
      count(orders, args.number, 0)
      return outcome('allowed')
    end
    if not phones.tried[digest(phone)] then new_phones = new_phones + 1 end
    usable[#usable + 1] = { phone = phone, misses = misses }
  end
end

local met_a_closed_phone = closed[1]
for _, tried in ipairs(usable) do
  count(numbers, args.number, reserve)
  count(phones, tried.phone, reserve)
  local had_room = tried.misses.room > 0
  count(tried.misses, args.number, reserve)
  if had_room and tried.misses.room == 0 then closed[#closed + 1] = tried.misses.name end
end
if met_a_closed_phone then return lock_out('phone_closed') end
if #usable < #args.phones then return out_of_guesses() end
-- Whoever uses up their wrong numbers, or a phone's, is put in front of staff at once.
if numbers.room <= 0 or closed[1] then return lock_out('locked') end
return outcome('allowed')
