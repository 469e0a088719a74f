super::phrases! {
    /// Who did something. A member of staff is `Text`, with their name.
    pub enum Actor {
        CommandLine => ("dòng lệnh", "the command line"),
        AutoAccept => ("nhận đơn tự động", "automatic acceptance"),
        ShopFile => ("tệp cửa hàng", "the shop file"),
        Demo => ("bản dùng thử shopbot", "shopbot demo"),
        CustomerThrough { platform: String } => ("khách, qua {platform}", "the customer, through {platform}"),
    }
}
