-- Steps from layout 1 to layout 2. Each leaves alone what has been done, so it can run again after a crash.
local on = {}

-- Layout 1 had no `revision`, and kept each approved change in `change:<time>` and `anonymous:change:<time>`.
function on.fold_orders()
  for _, new in ipairs(args.orders) do
    local order = key('order', new.number)
    if call('HSETNX', order, 'revision', 1) == 1 then
      call('HSET', order, 'stage', new.stage, 'order', new.details, 'anonymous:order', new.anonymous)
      if new.is_anonymised then call('HSET', order, 'anonymised', 1) end
      for _, field in ipairs(call('HKEYS', order)) do
        if string.find(field, 'change:') then call('HDEL', order, field) end
      end
    end
  end
end

-- Makes an open summary of layout 1, the only kind with `is_order`, stand for another request.
function on.redraft()
  local c = load(args.customer)
  if not (c and c.offer and c.offer.is_order) then return end
  c.offer.seq, c.offer.is_order = append(c, args.entry), nil
  save(c)
end

on[args.operation]()
return outcome('done')
