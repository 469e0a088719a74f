-- Moves an order to another stage, unless it is no longer as staff's page showed it.
local order, shown = key('order', args.number), args.shown
local changes = filter(call('HKEYS', order), function(field) return string.find(field, '^change:') end)
if call('HGET', order, 'stage') ~= shown.stage or #changes ~= shown.changes then return reply({}) end
local chat = call('HGET', order, 'chat')
if not set_stage(args.number, args.stage) then return reply({}) end
local c = chat and load(chat)
local log = c or load_shop()
append(log, args.entry)
tell(log, c and args.notification)
return reply({ changed = true })
