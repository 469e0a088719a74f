-- Approves or declines a confirmed request, once, with all that follows from it.
local CHANGES_KEPT = 30 * DAY
local c = load(args.customer)
local book, change = args.book, args.change
if not c or not filter(c.requests, function(seq) return seq == args.request end)[1] then return reply({}) end
local booked = change and call('HMGET', key('order', change.number), 'phone', 'stage', 'chat')
local in_book = booked and booked[1] == change.phone
if in_book and booked[2] ~= 'being_made' then return reply({}) end
drop_request(c, args.request)
local decided = append(c, args.entry)

if book then
  local at = stamp()
  call('HSET', key('order', book.number), 'at', at, 'chat', c.customer, 'phone', book.phone,
    'order', book.order, 'anonymous:order', book.anonymous)
  for _, index in ipairs({ key('orders'), key('orders:of', c.customer), key('orders:of', book.phone) }) do
    call('ZADD', index, at, book.number)
  end
  set_stage(book.number, 'being_made')
elseif in_book then
  local field = string.format('change:%d', stamp())
  call('HSET', key('order', change.number), field, change.json, 'anonymous:' .. field, change.anonymous)
  -- Another chat can change an order too, and its erasure must find the words that it left there.
  call('HSET', key('changes:by', c.customer), change.number .. ' ' .. field, '')
  if change.cancels then set_stage(change.number, 'cancelled') end
elseif change then
  local changes = key('changes', digest(change.identity))
  call('HSET', changes, string.format('change:%d', stamp()), change.anonymous)
  call('PEXPIRE', changes, CHANGES_KEPT)
end
if book or change then
  if call('HSETNX', key('desk'), 'has_approvals', 1) == 1 then call('HSET', key('desk'), 'version', stamp()) end
  call('ZADD', key('alerts', 'url'), now, 'approved ' .. c.no .. '.' .. args.request .. '.' .. decided)
end
tell(c, args.notification)
local owner = in_book and args.owners_notification and booked[3] and load(booked[3])
if owner then tell(owner, args.owners_notification) end
return reply({ changed = true })
