-- Remembers the account that customers pay into, and logs and alerts a change of it.
local before, log = call('GET', key('bank-account')), prepare_shop_log(args.entry)
if before == args.account then return outcome('unchanged') end
call('SET', key('bank-account'), args.account)
if before then
  log()
  alert(string.format('%s %d', ALERT_BANK_ACCOUNT, stamp()), now)
end
return outcome('changed')
