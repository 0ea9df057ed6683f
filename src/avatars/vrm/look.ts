/** lookAt takes the angle to the thing looked at, and a typical model turns its eyes by a small part of that. */
export const LOOK_GAIN = 4;
