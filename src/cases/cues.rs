//! The words that tell where a name or an address starts and ends.
//!
//! Each list has a comma between its phrases. A customer's word with no diacritics matches one that has them.

pub const BEFORE_A_NAME: &str = "tên là,tên mình là,tên em là,tên tôi là,mình tên,em tên,tôi tên,anh tên,chị tên,\
    người nhận là,người nhận,name is,call me";
/// These lead to a name only if it has a capital, or is a common one.
pub const MAY_PRECEDE_A_NAME: &str = "tên,là,anh,chị,em,cô,chú,bác,bé,mình,am,m,is,mr,mrs,ms";
/// Whatever follows one of these belongs to the name.
pub const FAMILY_NAMES: &str = "nguyễn,trần,phạm,huỳnh,đặng,bùi,ngô,hoàng,phan,vũ,võ";
pub const COMMON_NAMES: &str = "hưng,lan,hoa,linh,hương,trang,thảo,ngọc,\
    hùng,tuấn,dũng,huy,hằng,nga,oanh,quỳnh,vy,my,nhung,phương,thúy,thủy,yến,khoa,sơn,hiếu,đức,hạnh,uyên,trâm";
pub const EVERYDAY_NAMES: [&str; 8] = ["anh", "mai", "minh", "an", "thanh", "nam", "thi", "van"];
pub const BEFORE_AN_ADDRESS: &str =
    "địa chỉ là,địa chỉ,đc là,đ c,address is,live at,live in,nhà ở,nhà mình ở,nhà em ở";
pub const BEFORE_A_HOUSE_NUMBER: &str = "giao,ship,đến,tới,về,qua,ở,tại,số,nhà,sang,tổ,đc,dc,to,at";
/// These start an address if a number or a capital follows.
pub const PLACES: &str = "đường,phố,hẻm,ngõ,ngách,kiệt,phường,xã,ấp,thôn,chung cư,căn hộ,tòa,tầng,lầu,phòng,block,apartment";
pub const DISTRICTS: &str = "quận,huyện,tp,q,p";
pub const UNITS: &str = "ly,cốc,cái,phần,hộp,chai,ổ,bộ,đôi,chiếc,suất,gói,km,kg,g,ml,cm,m,k,giờ,h,phút,ngày,tuần,tháng,người,\
    tuổi,nghìn,ngàn,triệu,đồng,đ,am,pm,cups,days,minutes,people";
/// These start with one of the units.
pub const STREETS: &str =
    "lý thường kiệt,lý tự trọng,lý chính thắng,lý thái tổ,lý nam đế,lý quốc sư,đồng khởi,đồng đen";
/// A name or an address ends before one of these.
pub const ENDINGS: &str = "nhé,nha,nhe,ạ,không,ko,k,được,đc,giúp,giùm,thì,mất,phí,bao,hết,có,lúc,sđt,cho,và,với,muốn,ơi,shop,\
    ở,đặt,hỏi,gì,nào,đâu,của,quán,là,please,and,how,is,do,can,phone,from";
/// These have capitals and are nobody's.
pub const PUBLIC_NAMES: &str = "hà nội,sài gòn,hồ chí minh,đà nẵng,hải phòng,cần thơ,nha trang,đà lạt,vũng tàu,việt nam,\
    chủ nhật,thứ hai,thứ ba,thứ tư,thứ năm,thứ sáu,thứ bảy,tết,noel,zalo,momo,grab,shopee,facebook,visa,size,wifi,ok,\
    hanoi,saigon,vietnam,vietnamese,english,christmas,monday,tuesday,wednesday,thursday,friday,saturday,sunday,\
    mondays,tuesdays,wednesdays,thursdays,fridays,saturdays,sundays";
