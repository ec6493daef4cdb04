def test_the_start_box_is_named_after_theta_while_theta_is_set_by_hand(drive):
    app = drive("line", optimizer="gd", iterations=0)
    app.window.panel.more.setChecked(True)
    assert app.rest().editor("start").words.text() == "Parameters θ₀, θ₁"
    app.window.document.set({"iterations": 5})
    assert app.rest().editor("start").words.text() == "Start"
