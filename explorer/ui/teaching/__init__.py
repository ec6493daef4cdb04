"""What a teacher does in the window: writing, presenting, handing out and marking a lesson."""
