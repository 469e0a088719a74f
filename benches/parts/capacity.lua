-- Adds what goes with one copy of the conversations, beside what ../common/multiply.lua makes.
-- ARGV: the copy's number, how many marks of seen events to add, and the numbers of the orders to copy.
local call, copy = redis.call, ARGV[1]
local function key(name) return '{shopbot}:' .. name end

for at = 3, #ARGV do
  local original, number = key('order:' .. ARGV[at]), 'SB' .. (1000 + call('INCR', key('orders:serial'))) .. '-100'
  local time, chat, phone = unpack(call('HMGET', original, 'at', 'chat', 'phone'))
  call('COPY', original, key('order:' .. number))
  call('HSET', key('order:' .. number), 'stage', 'delivered', 'chat', chat .. copy)
  for _, index in ipairs({ 'orders', 'orders:of:' .. chat .. copy, 'orders:of:' .. phone .. '.' .. copy .. at }) do
    call('ZADD', key(index), time, number)
  end
end
for mark = 1, tonumber(ARGV[2]) do
  call('SET', key('seen:' .. string.sub(redis.sha1hex(copy .. ' ' .. mark), 1, 16)), 1, 'EX', 48 * 3600)
end
