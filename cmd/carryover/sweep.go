package main

type sweepCmd struct{}

func (sweepCmd) Run(a *app) error {
	c, err := a.capturer()
	if err != nil {
		return err
	}
	ctx, stop := untilSignal()
	defer stop()
	if err := c.Background(ctx, refreshQuietly(c)); err != nil {
		c.NewLog(nil).Warn(err) // stderr leads nowhere
		return err
	}
	return nil
}
