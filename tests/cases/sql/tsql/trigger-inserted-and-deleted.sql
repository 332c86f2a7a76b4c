-- dialect: tsql
-- edge: dbo.seat.id -> dbo.seat_log.seat
-- edge: dbo.seat.price -> dbo.seat_log.was
-- edge: dbo.seat.price -> dbo.seat_log.now
-- filter: dbo.seat.id, dbo.seat.price -> dbo.seat_log

CREATE TABLE [dbo].[Seat]([Id] [int] IDENTITY(1,1) NOT FOR REPLICATION NOT NULL, [Price] [money] NULL,
 CONSTRAINT [PK_Seat] PRIMARY KEY CLUSTERED ([Id] ASC) WITH (PAD_INDEX = OFF) ON [PRIMARY]) ON [PRIMARY]
GO
CREATE TRIGGER [dbo].[trSeat] ON [dbo].[Seat] FOR INSERT, UPDATE NOT FOR REPLICATION AS
IF UPDATE(Price)
  INSERT seat_log (seat, was, now) SELECT i.Id, Deleted.Price, i.Price FROM Inserted i LEFT JOIN Deleted ON Deleted.Id = i.Id
GO
ALTER TABLE [dbo].[Seat] ENABLE TRIGGER [trSeat]
GO
