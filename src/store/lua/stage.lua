-- Moves an order to another stage, unless it is no longer as staff's page showed it.
local order = key('order', args.number)
local changes = filter(call('HKEYS', order), function(field) return string.find(field, '^change:') end)
if call('HGET', order, 'stage') ~= args.shown_stage or #changes ~= args.shown_changes then return outcome('unchanged') end
local chat = call('HGET', order, 'chat')
local c = chat and load(chat)
local log_for_shop = not c and prepare_shop_log(args.entry)
if not set_stage(args.number, args.stage) then return outcome('unchanged') end
if c then
  append(c, args.entry)
  tell(c, args.notification)
else
  log_for_shop()
end
return outcome('changed')
